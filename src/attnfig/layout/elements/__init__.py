"""The leaves and containers that figures are composed of."""
