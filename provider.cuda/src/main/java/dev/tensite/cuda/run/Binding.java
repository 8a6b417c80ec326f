package dev.tensite.cuda.run;

import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.cuda.driver.LoadedKernel;
import dev.tensite.cuda.driver.WorkStream;
import dev.tensite.cuda.memory.Store;
import dev.tensite.cuda.plan.Argument;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.plan.Launch;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.cuda.plan.Weight;
import dev.tensite.site.CallContext;
import java.util.ArrayList;
import java.util.List;

/** A plan with its kernels and weights on the device. They stay where they are for as long as the binding lives. */
final class Binding implements AutoCloseable {
    private final Plan plan;

    /** One for each launch. */
    private final List<Store<Kernel, LoadedKernel>.Claim> kernels = new ArrayList<>();

    private final List<Store<Weight, DeviceBlock>.Claim> weights = new ArrayList<>();

    private Binding(Plan plan) {
        this.plan = plan;
    }

    static Binding of(Plan plan, Residents residents, Lane lane, Traffic traffic, CallContext call) {
        Binding binding = new Binding(plan);
        try {
            for (Launch launch : plan.launches()) {
                call.checkpoint();
                binding.kernels.add(residents.claim(launch.kernel()));
            }
            for (Weight weight : plan.weights()) {
                call.checkpoint();
                binding.weights.add(residents.claim(weight, lane, traffic));
            }
            return binding;
        } catch (RuntimeException | Error e) {
            binding.close();
            throw e;
        }
    }

    /** Queues one of the plan's launches. */
    void launch(int position, DeviceBlock arena, WorkStream stream) {
        Launch launch = plan.launches().get(position);
        List<Argument> arguments = launch.arguments();
        for (int i = 0; i < arguments.size(); i++) {
            stream.setArgument(i, valueOf(arguments.get(i), arena));
        }
        Grid grid = launch.grid();
        stream.launch(kernels.get(position).value(), grid.x(), grid.y(), grid.z(), launch.threads());
    }

    private long valueOf(Argument argument, DeviceBlock arena) {
        return switch (argument) {
            case Argument.Bits32(int value) -> value;
            case Argument.Bits64(long value) -> value;
            case Argument.InArena(long offset) -> arena.address() + offset;
            case Argument.InWeight(int weight, long offset) ->
                weights.get(weight).value().address() + offset;
        };
    }

    @Override
    public void close() {
        kernels.forEach(Store.Claim::close);
        weights.forEach(Store.Claim::close);
    }
}
