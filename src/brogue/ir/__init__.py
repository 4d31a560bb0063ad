"""The IR: values, ops, blocks and regions; builtin types, attributes and locations; specs and traits."""
