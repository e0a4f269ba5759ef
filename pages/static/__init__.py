"""What runs in the browser. Nothing here needs a build step."""
