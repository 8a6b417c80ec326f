package dev.tensite.formats.tensor;

import dev.tensite.BadRequestException;
import dev.tensite.LimitExceededException;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.formats.onnx.file.Faults;
import dev.tensite.formats.onnx.file.TensorFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Reads and writes tensor files, in the format that the extension names in any letter case. Every failure is a {@link
 * BadRequestException} or an {@link UnsupportedException} whose message starts with the file.
 */
public final class TensorFiles {
    private static final String LFS_POINTER = "version https://git-lfs";

    private enum Format {
        NPY,
        NPZ,
        SAFETENSORS,
        PB;

        static Format of(Path file) {
            String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
            for (Format format : values()) {
                if (name.endsWith("." + format.name().toLowerCase(Locale.ROOT))) {
                    return format;
                }
            }
            throw new BadRequestException("the extension names no tensor format; use .npy, .npz or .safetensors");
        }
    }

    private TensorFiles() {}

    /** Copies a file's tensors to the heap, in the file's order. A lone tensor without a name has the key "". */
    public static SequencedMap<String, Tensor> read(Path file) {
        try {
            Format format = Format.of(file);
            checkHasContent(file);
            HeapBudget budget = new HeapBudget();
            return switch (format) {
                case NPY -> single("", Npy.read(file, budget));
                case NPZ -> Npz.read(file, budget);
                case SAFETENSORS -> Safetensors.read(file, budget);
                case PB -> readProto(file, budget);
            };
        } catch (IOException e) {
            throw new BadRequestException(file + ": cannot be read: " + reason(e), e);
        } catch (TensiteException e) {
            throw Faults.within(file.toString(), e);
        } catch (OutOfMemoryError e) {
            // The budget knows the size of the heap, but not how much of it others hold.
            throw new LimitExceededException(file + ": its tensors do not fit in the free heap; raise -Xmx", e);
        }
    }

    /** Writes the whole file or nothing: after a failure, a file that was there is as it was. */
    public static void write(Path file, SequencedMap<String, Tensor> tensors) {
        checkWritable(file, tensors.size());
        try {
            Replacement.Content content = switch (Format.of(file)) {
                case NPY -> out -> Npy.write(tensors.firstEntry().getValue(), out);
                case NPZ -> out -> Npz.write(tensors, out);
                case SAFETENSORS -> out -> Safetensors.write(tensors, out);
                case PB -> throw new AssertionError("checked above");
            };
            Replacement.write(file, content);
        } catch (IOException e) {
            throw cannotWrite(file, e);
        } catch (TensiteException e) {
            throw Faults.within(file.toString(), e);
        }
    }

    /** Fails as {@link #write} would for this many tensors, so that a caller can find out before computing them. */
    public static void checkWritable(Path file, int tensorCount) {
        try {
            Format format = Format.of(file);
            if (format == Format.PB) {
                throw new BadRequestException(".pb files are only read; write .npy, .npz or .safetensors");
            }
            if (format == Format.NPY && tensorCount != 1) {
                throw new BadRequestException(
                        "a .npy file holds one tensor, but there are " + tensorCount + "; use .npz or .safetensors");
            }
            Replacement.check(file);
        } catch (IOException e) {
            throw cannotWrite(file, e);
        } catch (TensiteException e) {
            throw Faults.within(file.toString(), e);
        }
    }

    private static void checkHasContent(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new BadRequestException(Files.isDirectory(file) ? "is a folder, not a file" : "is no regular file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            String start = new String(in.readNBytes(LFS_POINTER.length()), StandardCharsets.ISO_8859_1);
            if (start.isEmpty()) {
                throw new BadRequestException("the file is empty; save or download it again");
            }
            if (start.equals(LFS_POINTER)) {
                throw new BadRequestException("is a Git LFS pointer; fetch the tensors with \"git lfs pull\"");
            }
        }
    }

    private static SequencedMap<String, Tensor> readProto(Path file, HeapBudget budget) throws IOException {
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            budget.reserve(channel.size());
            TensorFile decoded =
                    TensorFile.decode(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
            return single(decoded.name(), decoded.tensor());
        }
    }

    private static SequencedMap<String, Tensor> single(String name, Tensor tensor) {
        return new LinkedHashMap<>(Map.of(name, tensor));
    }

    private static BadRequestException cannotWrite(Path file, IOException failure) {
        return new BadRequestException(file + ": cannot be written: " + reason(failure), failure);
    }

    private static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "permission is denied";
            case EOFException _ -> "it is truncated; save or download it again";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(failure.getMessage());
        };
    }
}
