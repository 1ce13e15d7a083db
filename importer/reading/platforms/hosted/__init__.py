"""The career sites that hiring software hosts for small and medium employers."""
