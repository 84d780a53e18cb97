repo:
  namespace: botrys
  api: v2.0
