"""The routes under /channels/."""

from django.urls import path

from dashboard.channels.views import channel_file

urlpatterns = [path("<name>/<file_name>", channel_file), path("<name>/", channel_file, {"file_name": ""})]
