"""What the platform's JavaScript engine will refuse, or do differently."""
