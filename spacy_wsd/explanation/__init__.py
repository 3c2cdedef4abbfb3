"""Why a mention got its sense."""
