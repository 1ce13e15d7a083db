"""Text, links and HTML as feeds write them, made clean and safe."""
