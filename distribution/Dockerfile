# Build it in the folder of an unpacked tarball.
FROM eclipse-temurin:25-jdk
RUN useradd --system --create-home stele && install --directory --owner stele /var/lib/stele
COPY bin /opt/stele/bin
COPY lib /opt/stele/lib
USER stele
VOLUME /var/lib/stele
EXPOSE 8030 8070 9030
# Other machines can reach it, so it starts only with STELE_PASSWORD.
ENTRYPOINT ["/opt/stele/bin/stele"]
CMD ["server", "--data", "/var/lib/stele", "--host", "0.0.0.0"]
