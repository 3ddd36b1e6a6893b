# One Stele and one Trino, reachable from this machine only. Run it in the folder of an unpacked
# tarball: STELE_PASSWORD=... docker compose up
services:
  stele:
    build: .
    command: [server, --data, /var/lib/stele, --host, stele, --memory, 4g]
    environment:
      STELE_PASSWORD: ${STELE_PASSWORD:?Choose a password for root}
    ports: ["127.0.0.1:8030:8030", "127.0.0.1:8070:8070", "127.0.0.1:9030:9030"]
    volumes: [data:/var/lib/stele]
    stop_grace_period: 1m
  trino:
    image: trinodb/trino:483
    depends_on: [stele]
    environment:
      STELE_PASSWORD: ${STELE_PASSWORD}
    ports: ["127.0.0.1:8080:8080"]
    volumes: [./trino/stele:/usr/lib/trino/plugin/stele:ro]
    configs:
      - source: catalog
        target: /etc/trino/catalog/stele.properties
configs:
  catalog:
    content: |
      connector.name=stele
      stele.url=stele:8070
      stele.password=$${ENV:STELE_PASSWORD}
volumes:
  data:
