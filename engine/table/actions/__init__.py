"""What people can do at the table. Each action is a JSON object with a `type`."""
