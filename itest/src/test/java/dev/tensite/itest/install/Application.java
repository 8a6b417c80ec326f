package dev.tensite.itest.install;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.SiteStatus;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.nio.file.Path;
import java.util.Arrays;

/** A user's program, which the tests pack into one jar with its libraries. */
public final class Application {
    private Application() {}

    public static void main(String[] arguments) {
        try (Tensite runtime = Tensite.start();
                Model model = runtime.load(Path.of(arguments[0]))) {
            Tensor row = Tensor.of(new float[] {1, 2}, 1, 2);
            Result result = model.run(row, row);
            System.out.println(Arrays.toString(result.get(0).toFloatArray()) + " from "
                    + result.route().site());
            System.out.println(
                    runtime.sites().stream().map(SiteStatus::name).sorted().toList());
        }
    }
}
