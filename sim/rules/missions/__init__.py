"""A designer's own mission: roles, deployment, goals, tokens, reserves and an ending."""
