"""What the pages share. docs/architecture.md describes its layers."""
