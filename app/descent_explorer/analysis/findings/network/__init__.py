"""Why a network trains badly. No minimum is known, so a cure is judged by the cost that its own run reaches."""
