package dev.tensite.itest.swap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.itest.Bundles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;

/** Builds bundles of the toy site. They all have one version. */
public final class ToyJar {
    /** The value on which the faulty kernel goes wrong. No case of the table has it. */
    static final float UNLUCKY = 1234.5f;

    static final String FAULTY = "value == " + UNLUCKY + "f ? 0 : -value";

    private static final String PACKAGE = ToySite.class.getPackageName();
    private static final String FOLDER = PACKAGE.replace('.', '/') + "/";
    private static final String IMPORTS = "dev.tensite,dev.tensite.site,dev.tensite.program,org.osgi.framework";

    private final Map<String, String> headers = new HashMap<>();
    private final Map<String, byte[]> entries = new HashMap<>();

    private ToyJar(String revision) throws IOException {
        headers.putAll(Map.of("Bundle-SymbolicName", "toys", "Toy-Revision", revision, "Import-Package", IMPORTS));
        for (String file : List.of("ToySite.class", "ToyKernel.class")) {
            try (InputStream code = ToySite.class.getResourceAsStream(file)) {
                entries.put(FOLDER + file, code.readAllBytes());
            }
        }
    }

    public static ToyJar revision(String revision) throws IOException {
        return new ToyJar(revision).sites("toy");
    }

    /** One component for each name. */
    ToyJar sites(String... names) {
        StringBuilder components = new StringBuilder("<components xmlns:scr='http://www.osgi.org/xmlns/scr/v1.4.0'>");
        for (String name : names) {
            components.append("""
                    <scr:component name='%s' init='2'>
                      <implementation class='%s.ToySite'/><property name='site' value='%1$s'/>
                      <service><provide interface='dev.tensite.site.TensorExecutor'/></service>
                    </scr:component>
                    """.formatted(name, PACKAGE));
        }
        entries.put("sites.xml", (components + "</components>").getBytes(StandardCharsets.UTF_8));
        return header("Service-Component", "sites.xml");
    }

    public ToyJar withActivator() {
        headers.remove("Service-Component");
        return header("Bundle-Activator", ToySite.class.getName());
    }

    ToyJar header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    ToyJar importing(String more) {
        return header("Import-Package", IMPORTS + "," + more);
    }

    /** Compiles the kernel anew, from an expression of {@code value}. */
    public ToyJar kernel(String expression, Path scratch) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "kernel");
        Path source = Files.writeString(
                folder.resolve("ToyKernel.java"),
                "package " + PACKAGE + "; class ToyKernel { static float negate(float value) { return " + expression
                        + "; } }");
        String[] arguments = {"-proc:none", "-cp", folder.toString(), "-d", folder.toString(), source.toString()};
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
        entries.put(FOLDER + "ToyKernel.class", Files.readAllBytes(folder.resolve(FOLDER + "ToyKernel.class")));
        return this;
    }

    byte[] bytes() throws IOException {
        return Bundles.jar(headers, entries);
    }

    public Path in(Path folder) throws IOException {
        return Files.write(Files.createTempFile(folder, "toys", ".jar"), bytes());
    }
}
