package dev.stele.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;

/**
 * A throw-away, self-signed certificate for the loopback address.
 *
 * @param store it and its key, as PKCS #12
 */
public record Certificate(Path store, Path pem, Path keyPem) {
  public static final String STORE_PASSWORD = "throw-away";

  /** Makes one, with its files in a folder. */
  public static Certificate in(Path folder) throws IOException {
    Path store = Files.createDirectories(folder).resolve("certificate.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=" + ServerProcess.HOST,
                "-ext",
                "san=ip:" + ServerProcess.HOST,
                "-keystore",
                store.toString(),
                "-storepass",
                STORE_PASSWORD)
            .redirectErrorStream(true)
            .start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    try {
      KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
      String alias = keys.aliases().nextElement();
      byte[] key = keys.getKey(alias, STORE_PASSWORD.toCharArray()).getEncoded();
      return new Certificate(
          store,
          write(
              folder.resolve("certificate.pem"),
              "CERTIFICATE",
              keys.getCertificate(alias).getEncoded()),
          write(folder.resolve("key.pem"), "PRIVATE KEY", key));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException("keytool failed: " + output, e);
    }
  }

  /** The options of a server that shows it. */
  public List<String> serverOptions() {
    return List.of("--tls-certificate", pem.toString(), "--tls-key", keyPem.toString());
  }

  private static Path write(Path file, String kind, byte[] bytes) throws IOException {
    String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
    return Files.writeString(
        file, "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(kind, lines));
  }
}
