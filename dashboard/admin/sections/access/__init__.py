"""Who may use the dashboard and the API, and what they have done."""
