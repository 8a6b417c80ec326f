package dev.tensite.commands.cases;

import dev.tensite.BadRequestException;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** A folder in ONNX's test-case layout: {@code model.onnx}, {@code test_data_set_N} and perhaps {@code data.json}. */
public record TestCase(String name, Path folder) {
    private static final String MODEL = "model.onnx";
    private static final String DATA_SET = "test_data_set_";

    /**
     * Finds the cases at or below a folder, and names each by its path from there.
     *
     * @throws BadRequestException if there is none
     */
    public static List<TestCase> under(Path root) {
        if (!Files.isDirectory(root)) {
            throw new BadRequestException(root + (Files.exists(root) ? " is not a folder" : " does not exist")
                    + "; give a folder of test cases");
        }
        Finder finder = new Finder();
        try {
            Files.walkFileTree(root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, finder);
        } catch (IOException failure) {
            throw new BadRequestException("cannot search " + root + ": " + failure, failure);
        }
        if (finder.folders.isEmpty()) {
            throw new BadRequestException(
                    root + " holds no test case: a case is a folder with " + MODEL + " and " + DATA_SET + "0");
        }
        return finder.folders.stream()
                .map(folder -> new TestCase(nameOf(folder, root), folder))
                .toList();
    }

    private static String nameOf(Path folder, Path root) {
        Path name = folder.equals(root) ? root.toAbsolutePath().normalize().getFileName() : root.relativize(folder);
        return Objects.requireNonNullElse(name, root).toString();
    }

    public Path model() {
        return folder.resolve(MODEL);
    }

    public Tolerance tolerance() {
        return Tolerance.read(folder.resolve("data.json"));
    }

    /** The data sets in order; at least one. */
    public List<DataSet> dataSets() {
        Collection<Path> folders = NumberedFiles.in(folder, DATA_SET, "").values();
        if (folders.isEmpty()) {
            throw new BadRequestException("there is no " + DATA_SET + "N folder, so nothing was checked");
        }
        return folders.stream().map(DataSet::new).toList();
    }

    private static final class Finder extends SimpleFileVisitor<Path> {
        private final Set<Path> folders = new TreeSet<>();

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            // A case that has lost its model must fail, not vanish.
            if (Files.exists(folder.resolve(MODEL)) || Files.isDirectory(folder.resolve(DATA_SET + 0))) {
                folders.add(folder);
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
            if (failure instanceof FileSystemLoopException) {
                return FileVisitResult.CONTINUE;
            }
            throw failure;
        }
    }
}
