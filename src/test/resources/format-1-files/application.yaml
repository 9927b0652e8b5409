landfall: {pipeline: test, target: {url: zone}, connections: {db: {url: in}}}
