"""The web app. Its routes under /api serve its own pages, and are not public."""
