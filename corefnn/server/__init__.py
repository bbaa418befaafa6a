"""The resolver over HTTP, as an agent's tools, and behind a page for correcting links."""
