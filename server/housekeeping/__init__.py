"""What a server keeps up beside play: host keys, deleted encounters, outages and simulations."""
