package io.github.sparkslurm.goal;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import io.github.sparkslurm.files.Disk;
import io.github.sparkslurm.job.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StructureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");
    /** From the bottom up, as in site/markdown/architecture.md. */
    private static final List<String> LAYERS = List.of(
            "node|boot|finding",
            "files",
            "job",
            "host",
            "slurm",
            "script|jar|eventlog",
            "software|code|check",
            "lint|run",
            "diagnose|bench",
            "report",
            "handin",
            "goal",
            "mojo");

    @Test
    void aPackageDependsOnlyOnThoseBelowIt() {
        ToIntFunction<String> layer = name -> IntStream.range(0, LAYERS.size())
                .filter(index -> name.matches("io\\.github\\.sparkslurm\\.(" + LAYERS.get(index) + ")"))
                .findFirst()
                .orElseThrow();
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("io.github.sparkslurm")))
                .isNotEmpty()
                .allMatch(use -> use.getOriginClass()
                                .getPackageName()
                                .equals(use.getTargetClass().getPackageName())
                        || layer.applyAsInt(use.getOriginClass().getPackageName())
                                > layer.applyAsInt(use.getTargetClass().getPackageName()));
    }

    @Test
    void onlyTheMojosKnowMavenAndOnlyHostsStartProcesses() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackage("..mojo")
                .and()
                .haveNameNotMatching(".*FatJar.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.maven..")
                .check(CLASSES);
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackage("..host")
                .should()
                .callConstructor(ProcessBuilder.class, List.class)
                .check(CLASSES);
    }

    @Test
    void everyFindingHasAnEntryInTheManualAndEverySettingAField() throws IOException {
        StringBuilder source = new StringBuilder();
        for (Path file : Disk.filesUnder(Path.of("src/main/java"))) {
            source.append(Files.readString(file));
        }
        List<String> ids = Pattern.compile("(?:Finding\\s*\\.(?:error|warning|note|of)|\\n {12}of)\\(\\s*\"([a-z-]+)\"")
                .matcher(source)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList();

        assertThat(Explaining.entries().keySet()).containsAll(ids).allMatch(id -> source.indexOf("\"" + id + "\"") > 0);
        assertThat(Setting.values())
                .allMatch(setting -> setting == Setting.CONF || source.indexOf("property = \"" + setting + "\"") > 0);
    }

    @Test
    void theManualNamesOnlyGoalsAndSettingsThatExist() throws IOException {
        String descriptor = Files.readString(Path.of("target/classes/META-INF/maven/plugin.xml"));
        for (Path page : Stream.concat(
                        Disk.filesUnder(Path.of("../site/markdown")).stream(), Stream.of(Path.of("../README.md")))
                .toList()) {
            assertThat(Pattern.compile("(?<![\\w.-])slurm([:.])([a-z]\\w+)")
                            .matcher(Files.readString(page))
                            .results())
                    .as(page.toString())
                    .allMatch(name -> descriptor.contains(
                                    name.group(1).equals(":")
                                            ? "<goal>" + name.group(2) + "<"
                                            : "${" + name.group() + "}")
                            || name.group().equals("slurm.conf"));
        }
    }
}
