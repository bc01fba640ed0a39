"""`Memory`, through which every entrance works."""
