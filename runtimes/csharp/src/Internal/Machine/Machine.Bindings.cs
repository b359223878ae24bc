#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;

    // Binding variables, for good or on trial.
    internal sealed partial class Machine
    {
        // The old value of each variable that the search has bound. Those that are no words are kept apart, as references are slow to store.
        private readonly Stack<Value> oldValues = new();
        private Undo[] undo = new Undo[8];
        private int undoCount;

        private void Perform(InstantStep step)
        {
            if (step.Variable is not { } slot)
            {
                step.Term.Run(this);
            }
            else if (slot.Type.Width == 0)
            {
                BindValue(slot, step.Term);
            }
            else
            {
                var first = step.Term.Number(this);
                HomeOf(slot).Write(slot.Index, slot.Type.Width, first, Y, Z);
            }
        }

        private void BindValue(Slot slot, Term term) => HomeOf(slot).Values[slot.Index] = term.ValueOf(this);

        // Applies bindings in a way that UndoTo can take back. Says whether none has met an empty list.
        private bool BindOnTrial(InstantStep[] bindings)
        {
            foreach (var step in bindings)
            {
                if (step.Variable is not { } slot)
                {
                    Perform(step);
                }
                else
                {
                    BindOnTrial(slot, step.Term);
                }
                if (iteration.HasMetAnEmptyList)
                {
                    return iteration.HasMetAnEmptyList = false;
                }
            }
            return true;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void BindOnTrial(Slot slot, Term term)
        {
            if (undoCount == undo.Length)
            {
                Array.Resize(ref undo, 2 * undoCount);
            }
            var (home, index, width) = (HomeOf(slot), slot.Index, slot.Type.Width);
            ref var old = ref undo[undoCount];
            (old.IsGlobal, old.Index, old.Width) = (slot.IsGlobal, index, width);
            if (width == 0)
            {
                BindValueOnTrial(home.Values, index, term);
            }
            else
            {
                var words = home.Words;
                old.X = words[index];
                if (width > 1)
                {
                    (old.Y, old.Z) = (words[index + 1], words[index + 2]);
                }
                var first = term.Number(this);
                home.Write(index, width, first, Y, Z);
            }
            undoCount++;
        }

        private void BindValueOnTrial(Value[] values, int index, Term term)
        {
            var old = values[index];
            values[index] = term.ValueOf(this);
            oldValues.Push(old);
        }

        private void UndoTo(int mark)
        {
            while (undoCount > mark)
            {
                ref var old = ref undo[--undoCount];
                if (old.Width == 0)
                {
                    UndoValue(Home(old.IsGlobal).Values, old.Index);
                }
                else
                {
                    Home(old.IsGlobal).Write(old.Index, old.Width, old.X, old.Y, old.Z);
                }
            }
        }

        private void UndoValue(Value[] values, int index) => values[index] = oldValues.Pop();

        private void KeepBindings()
        {
            undoCount = 0;
            if (oldValues.Count > 0)
            {
                oldValues.Clear();
            }
        }

        private Variables HomeOf(Slot slot) => Home(slot.IsGlobal);

        private struct Undo
        {
            public double X, Y, Z;
            public int Index;
            public byte Width;
            public bool IsGlobal;
        }
    }
}
