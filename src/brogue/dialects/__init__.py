"""The dialects that come with brogue. Each package has a `DIALECT`, and is imported on first use."""
