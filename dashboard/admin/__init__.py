"""The admin site. Only the web server imports it.

`site` lists the pages, `sections` holds them in the order of the sidebar, and `shared` holds what they are
built from. To add a page, start at `shared.pages`.
"""
