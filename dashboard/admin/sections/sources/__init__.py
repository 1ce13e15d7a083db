"""Where listings come from: feeds and their imports."""
