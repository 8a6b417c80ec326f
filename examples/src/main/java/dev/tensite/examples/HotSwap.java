package dev.tensite.examples;

import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.admin.Installer;
import dev.tensite.admin.RefusedException;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Packs a site as a bundle, installs it, and takes a second version through staging, promotion and rollback. */
public final class HotSwap {
    private HotSwap() {}

    public static void main(String[] arguments) throws IOException {
        Path jar = Files.createTempFile("negating", ".jar");
        try {
            swap(jar, System.out);
        } finally {
            Files.delete(jar);
        }
    }

    static void swap(Path jar, PrintStream out) throws IOException {
        try (Tensite runtime = Tensite.start()) {
            Installer installer = runtime.service(Installer.class);
            installer.install(pack("1.0.0", jar));
            LoadOptions onOurs =
                    LoadOptions.builder().name("negation").site("negating").build();
            // The model stays loaded throughout.
            Model model = runtime.define(Formula.of(Expr::neg), onOurs);
            out.println("installed:   " + call(model));

            out.println(installer.stage(pack("1.1.0", jar)));
            out.println("staged:      " + call(model));

            installer.promote("negating");
            out.println("promoted:    " + call(model));

            installer.rollBack("negating");
            out.println("rolled back: " + call(model));

            try {
                installer.install(Files.writeString(jar, "half a download"));
            } catch (RefusedException refusal) {
                out.println("refused:     " + call(model) + "; " + refusal.getMessage());
            }
        }
    }

    private static String call(Model model) {
        Result result = model.run(Tensor.of(new float[] {1, 2}));
        return Arrays.toString(result.get(0).toFloatArray()) + " from revision "
                + result.route().legs().getLast().revision();
    }

    /** In a project of your own, bnd writes this manifest. */
    private static Path pack(String version, Path jar) throws IOException {
        Manifest manifest = new Manifest();
        Map.of(
                        "Manifest-Version", "1.0",
                        "Bundle-ManifestVersion", "2",
                        "Bundle-SymbolicName", "org.example.negating",
                        "Bundle-Version", version,
                        "Bundle-Activator", NegatingSite.class.getName(),
                        "Import-Package", "dev.tensite,dev.tensite.program,dev.tensite.site,org.osgi.framework")
                .forEach(manifest.getMainAttributes()::putValue);
        String classFile = NegatingSite.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream content = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = NegatingSite.class.getResourceAsStream("/" + classFile)) {
            content.putNextEntry(new JarEntry(classFile));
            code.transferTo(content);
        }
        return jar;
    }
}
