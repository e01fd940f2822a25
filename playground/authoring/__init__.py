"""What the commands do for an author: start a course, pin the engine, build the site."""
