package org.example;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.SiteStatus;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.nio.file.Path;

/** Runs the MiniLM model that the argument names on an empty sentence. */
public final class Plain {
    public static void main(String[] arguments) {
        try (Tensite runtime = Tensite.start();
                Model model = runtime.load(Path.of(arguments[0]))) {
            Result result = model.run(
                    Tensor.of(new long[][] {{101, 102}}),
                    Tensor.of(new long[][] {{1, 1}}),
                    Tensor.of(new long[][] {{0, 0}}));
            System.out.println(result.get(0) + " from " + result.route().site() + " of "
                    + runtime.sites().stream().map(SiteStatus::name).sorted().toList());
        }
    }
}
