landfall:
  pipeline: erp-to-fabric
  target:
    auth: {type: workload-identity}
  connections:
    erp:
      username: landfall
      password-file: /secrets/erp-password
  teams:
    webhook-url: ${TEAMS_WEBHOOK_URL:}

# Each overlay chooses a profile. Put in your workspaces' and mirrored databases' ids.
"%dev":
  landfall:
    target:
      url: https://onelake.dfs.fabric.microsoft.com/00000000-0000-0000-0000-00000000000a/00000000-0000-0000-0000-00000000000b/Files/LandingZone
    connections:
      erp:
        url: jdbc:postgresql://erp-test.example.com/erp

"%prod":
  landfall:
    target:
      url: https://onelake.dfs.fabric.microsoft.com/00000000-0000-0000-0000-00000000000c/00000000-0000-0000-0000-00000000000d/Files/LandingZone
    connections:
      erp:
        url: jdbc:postgresql://erp.example.com/erp
