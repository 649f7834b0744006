package dev.tenon;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the layers of packages: each uses only the layers below its own. */
class ArchitectureTest {
    private static final String ROOT = "dev.tenon.";

    /** From the top down. A subpackage is in the layer of its parent. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("jdbc"),
            List.of("session"),
            List.of("advice"),
            List.of("cluster"),
            List.of("bind", "change", "optimize", "execute", "explain"),
            List.of("backend"),
            List.of("profile"),
            List.of("plan", "storage", "remote"),
            List.of("format", "spill"),
            List.of("catalog", "sql"),
            List.of("expression"),
            List.of("function"),
            List.of("vector"),
            List.of("type", "setting", "memory", "io"),
            List.of("error"));

    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.tenon");

    @Test
    void everyPackageHasALayer() {
        assertThat(ENGINE.stream().filter(type -> depth(type) < 0).map(JavaClass::getPackageName))
                .isEmpty();
    }

    @Test
    void packagesUseOnlyLayersBelowThem() {
        assertThat(ENGINE.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> !mayUse(use.getOriginClass(), use.getTargetClass()))
                        .map(use -> use.getOriginClass().getName() + " uses "
                                + use.getTargetClass().getName())
                        .distinct())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"optimize", "execute.join"})
    void subpackagesHaveNoCycles(String parent) {
        String root = ROOT + parent;
        SliceAssignment byPackage = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getPackageName().startsWith(root)
                        ? SliceIdentifier.of(type.getPackageName())
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "the packages of " + parent;
            }
        };
        slices().assignedFrom(byPackage).should().beFreeOfCycles().check(ENGINE);
    }

    /** NullAway passes over a package without the mark, silently. */
    @Test
    void everyHandWrittenPackageIsNullMarked() {
        assertThat(ENGINE.stream()
                        .map(JavaClass::getPackage)
                        .filter(owner -> !owner.getName().endsWith(".generated"))
                        .filter(owner -> !owner.isAnnotatedWith(NullMarked.class))
                        .map(owner -> owner.getName())
                        .distinct())
                .isEmpty();
    }

    @Test
    void needsNoNativeCodeUnsafeOrHadoop() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("sun..", "jdk.internal..", "org.apache.hadoop..")
                .check(ENGINE);
        assertThat(ENGINE.stream().flatMap(type -> type.getMethods().stream()))
                .noneMatch(method -> method.getModifiers().contains(JavaModifier.NATIVE));
    }

    private static boolean mayUse(JavaClass user, JavaClass used) {
        return !used.getPackageName().startsWith(ROOT)
                || topPackage(user).equals(topPackage(used))
                || depth(user) < depth(used);
    }

    private static int depth(JavaClass type) {
        return IntStream.range(0, LAYERS.size())
                .filter(layer -> LAYERS.get(layer).contains(topPackage(type)))
                .findFirst()
                .orElse(-1);
    }

    private static String topPackage(JavaClass type) {
        return type.getBaseComponentType().getName().substring(ROOT.length()).split("\\.")[0];
    }
}
