package dev.tensite.cuda.kernel.call;

import dev.tensite.ElementType;
import dev.tensite.TensorMemory;
import dev.tensite.core.composite.Chain;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.kernel.scalar.Steps;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Constant;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * How a kernel ends for each element: elementwise steps, then a store. Registers are numbered as in a {@link Chain}: what
 * the kernel itself gives, if it does, then the operands, then the steps. The last register is stored.
 *
 * @param tensors the operands and then the target, all of one shape
 */
public record Epilogue(Optional<ElementType> given, List<Placed> tensors, List<Chain.Step> steps) {
    /** Broadcasts the operands to the target. */
    public static Epilogue of(
            Optional<ElementType> given, List<Placed> operands, List<Chain.Step> steps, Placed target) {
        List<Placed> tensors = new ArrayList<>();
        operands.forEach(operand -> tensors.add(operand.broadcastTo(target.shape())));
        tensors.add(target);
        return new Epilogue(given, tensors, steps);
    }

    /** Stores what the kernel gives. */
    public static Epilogue storing(Placed target) {
        return new Epilogue(Optional.of(target.type()), List.of(target), List.of());
    }

    public Placed target() {
        return tensors.getLast();
    }

    public Epilogue with(List<Placed> others) {
        return new Epilogue(given, others, steps);
    }

    /** Changes the axes of every tensor alike. */
    public Epilogue map(UnaryOperator<Placed> change) {
        return with(tensors.stream().map(change).toList());
    }

    /** Adds its arguments, and returns the part of a routine that reads them. */
    public Form bind(Arguments arguments) {
        List<Input> inputs = new ArrayList<>();
        for (Placed operand : tensors.subList(0, tensors.size() - 1)) {
            String name = "in" + inputs.size();
            Optional<Constant> number =
                    operand.source().filter(constant -> constant.type().size() == 1);
            number.ifPresentOrElse(
                    constant -> arguments.bits(name, Elements.held(operand.type()), bitsOf(constant, operand.type())),
                    () -> arguments.operand(name, operand));
            inputs.add(new Input(operand.type(), number.isPresent()));
        }
        arguments.operand("out", target());
        return new Form(given, List.copyOf(inputs), steps, target().type());
    }

    private static long bitsOf(Constant scalar, ElementType type) {
        long[] word = new long[1];
        MemorySegment.ofArray(word).copyFrom(TensorMemory.view(scalar.tensor()));
        int unused = type.isInteger() && !type.isUnsigned() ? Long.SIZE - 8 * type.byteSize() : 0;
        return word[0] << unused >> unused;
    }

    /** An operand. A constant of one element is a parameter, which costs no load and no other kernel for another value. */
    public record Input(ElementType type, boolean isNumber) {}

    /** An epilogue without its tensors. */
    public record Form(Optional<ElementType> given, List<Input> inputs, List<Chain.Step> steps, ElementType result) {
        private static final int FEW_OPERANDS = 5;

        /** How many elements a thread should have in flight. Float32 and plain copies are worth the longer text. */
        public int unrolling() {
            boolean common = result == ElementType.FLOAT32
                    || steps.isEmpty()
                    || inputs.stream().anyMatch(input -> input.type() == ElementType.FLOAT32);
            return common && isLight() ? 4 : 1;
        }

        /** Whether an element needs few registers. */
        public boolean isLight() {
            return inputs.stream().filter(input -> !input.isNumber()).count() <= FEW_OPERANDS
                    && steps.stream()
                            .noneMatch(step -> Steps.isLong(step.operation())
                                    || step.type().byteSize() == 8);
        }

        /** Loads the operands of one element. Nothing is read or written unless it is active. */
        public Pending start(List<Val> coordinates, Val active) {
            Code code = active.code();
            List<Val> operands = new ArrayList<>();
            for (Input input : inputs) {
                String name = "in" + operands.size();
                operands.add(
                        input.isNumber()
                                ? code.parameter(name, Elements.held(input.type()))
                                : Operand.of(code, name, input.type())
                                        .at(coordinates)
                                        .memory()
                                        .loadIf(active));
            }
            return new Pending(this, operands, coordinates, active);
        }
    }

    /** An element whose operands are on their way. */
    public record Pending(Form form, List<Val> operands, List<Val> coordinates, Val active) {
        /** Takes the widened result of a kernel that gives one. */
        public void finish(Val wide) {
            ElementType type = form.given().orElseThrow();
            finish(new ArrayList<>(List.of(Elements.narrow(type, wide))), new ArrayList<>(List.of(type)));
        }

        public void finish() {
            finish(new ArrayList<>(), new ArrayList<>());
        }

        private void finish(List<Val> registers, List<ElementType> types) {
            registers.addAll(operands);
            form.inputs().forEach(input -> types.add(input.type()));
            for (Chain.Step step : form.steps()) {
                int[] read = step.operands().toArray();
                List<Val> values = Arrays.stream(read).mapToObj(registers::get).toList();
                registers.add(Steps.apply(step.operation(), types.get(read[read.length - 1]), values));
                types.add(step.type());
            }
            Operand.of(active.code(), "out", form.result())
                    .at(coordinates)
                    .memory()
                    .storeIf(active, registers.getLast());
        }
    }
}
