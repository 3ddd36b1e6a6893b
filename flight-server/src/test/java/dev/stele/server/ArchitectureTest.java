package dev.stele.server;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Dependencies run one way: between modules, and between the engine's layers. */
class ArchitectureTest {
  private static final JavaClasses STELE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.stele");

  /** Each layer uses only itself and those before it. */
  private static final List<List<String>> ENGINE_LAYERS =
      List.of(
          List.of("memory"),
          List.of("vector", "settings"),
          List.of("function", "expression"),
          List.of("metadata"),
          List.of("cluster"),
          List.of("source"),
          List.of("storage"),
          List.of("replication"),
          List.of("plan"),
          List.of("exec"),
          List.of("load"),
          List.of("sql"),
          List.of("backup", "ingest", "monitor"),
          List.of("access", "session", "statement"));

  @Test
  void modulesUseOnlyThoseBelowThem() {
    forbid(
        List.of("dev.stele.api.."),
        "dev.stele.client..",
        "dev.stele.engine..",
        "dev.stele.server..");
    forbid(List.of("dev.stele.client.."), "dev.stele.engine..", "dev.stele.server..");
    forbid(List.of("dev.stele.engine.."), "dev.stele.client..", "dev.stele.server..");
  }

  @Test
  void engineLayersUseOnlyThoseBelowThem() {
    int count = ENGINE_LAYERS.size();
    for (int layer = 0; layer < count - 1; layer++) {
      forbid(
          List.of(packages(layer, layer + 1, Stream.of())),
          packages(layer + 1, count, Stream.of("dev.stele.engine")));
    }
  }

  @Test
  void everyEngineClassIsInALayer() {
    classes()
        .that()
        .resideInAPackage("dev.stele.engine..")
        .should()
        .resideInAnyPackage(packages(0, ENGINE_LAYERS.size(), Stream.of("dev.stele.engine")))
        .check(STELE);
  }

  @Test
  void engineKnowsNoNetwork() {
    noClasses()
        .that()
        .resideInAPackage("dev.stele.engine..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(net\\.|nio\\.channels\\.)(.*Socket.*|http\\..*)|io\\.(grpc|netty)\\..*")
        .check(STELE);
  }

  @Test
  void serverPackagesShareOnlyTheArrowReaderAndTls() {
    slices()
        .matching("dev.stele.server.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAPackage("dev.stele.server.tls"))
        .ignoreDependency(alwaysTrue(), resideInAPackage("dev.stele.server.arrow"))
        .check(STELE);
  }

  private static String[] packages(int fromLayer, int toLayer, Stream<String> others) {
    Stream<String> layers =
        ENGINE_LAYERS.subList(fromLayer, toLayer).stream()
            .flatMap(List::stream)
            .map(name -> "dev.stele.engine." + name + "..");
    return Stream.concat(layers, others).toArray(String[]::new);
  }

  private static void forbid(List<String> users, String... used) {
    noClasses()
        .that()
        .resideInAnyPackage(users.toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used)
        .check(STELE);
  }
}
