"""Picture encoders and the feature store."""
