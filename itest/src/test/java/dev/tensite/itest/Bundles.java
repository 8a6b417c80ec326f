package dev.tensite.itest;

import dev.tensite.site.TensorExecutor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes bundles for tests. */
public final class Bundles {
    private Bundles() {}

    /** A bundle with one Declarative Services component, which is a site if it implements the contract. */
    static byte[] withComponent(Class<?> component) throws IOException {
        String classFile = component.getName().replace('.', '/') + ".class";
        String service = TensorExecutor.class.isAssignableFrom(component)
                ? "<service><provide interface='" + TensorExecutor.class.getName() + "'/></service>"
                : "";
        String description = "<scr:component xmlns:scr='http://www.osgi.org/xmlns/scr/v1.4.0' name='example'>"
                + "<implementation class='" + component.getName() + "'/>" + service + "</scr:component>";
        try (InputStream code = component.getResourceAsStream("/" + classFile)) {
            return jar(
                    Map.of(
                            "Bundle-SymbolicName",
                            "example",
                            "Import-Package",
                            "dev.tensite,dev.tensite.site,dev.tensite.program",
                            "Service-Component",
                            "component.xml"),
                    Map.of(
                            classFile,
                            code.readAllBytes(),
                            "component.xml",
                            description.getBytes(StandardCharsets.UTF_8)));
        }
    }

    /** A class as the one entry of a jar. */
    public static Map<String, byte[]> classFile(Class<?> type) throws IOException {
        String name = type.getName().replace('.', '/') + ".class";
        try (InputStream code = type.getResourceAsStream("/" + name)) {
            return Map.of(name, code.readAllBytes());
        }
    }

    static byte[] importing(String packageName) throws IOException {
        return jar(Map.of("Bundle-SymbolicName", "example", "Import-Package", packageName), Map.of());
    }

    public static byte[] jar(Map<String, String> headers, Map<String, byte[]> entries) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        if (!headers.isEmpty()) {
            manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
        }
        headers.forEach(manifest.getMainAttributes()::putValue);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }
}
