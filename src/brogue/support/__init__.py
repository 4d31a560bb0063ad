"""Source buffers, diagnostics, limits and safe output: what every other package stands on."""
