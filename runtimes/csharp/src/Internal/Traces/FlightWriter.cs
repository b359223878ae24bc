#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.IO;
    using System.Text;

    // A byte below 128. One from 128 on stands for so many right guesses, less 127.
    internal enum FlightOp : byte { Null, False, True, Int, Float, Vector, Agent, Choice, Handle, Text, List, Error, Tick, Set, Place, Line, Segment, Effect, LeftOut }

    // The bytes of a flight recording. Each answer is compared with a guess from what the same agent was last told by the same function.
    internal sealed class FlightWriter
    {
        private const int Guesses = 1 << 15, AgentBits = 6, Low = (1 << AgentBits) - 1, LongestRun = 128, NoStep = 80;

        private readonly (Plain Next, Plain Last)[] guesses = new (Plain, Plain)[Guesses];
        // For each low part of a key, the turn in which it was last used, and how often.
        private readonly (uint Turn, int Count)[] uses = new (uint, int)[Low + 1];
        private MemoryStream bytes = new();
        // The effects since the last command began, and where that is in the bytes.
        private MemoryStream effects = new();
        private int commandStart;
        private byte[] utf8 = new byte[256];
        private uint agent, turn;
        // The right guesses that have not been written yet.
        private int run;

        public FlightWriter() => Write(FlightOp.Segment);

        public long Length => bytes.Length;

        // Gives the segment that it has written, and begins another in a buffer.
        public MemoryStream Restart(MemoryStream buffer)
        {
            BeginCommand();
            Array.Clear(guesses, 0, Guesses);
            buffer.SetLength(0);
            buffer.Capacity = Math.Max(buffer.Capacity, (int)bytes.Length * 3 / 2);
            (bytes, buffer, agent) = (buffer, bytes, 0);
            Write(FlightOp.Segment);
            return buffer;
        }

        public void CopyTo(MemoryStream file)
        {
            BeginCommand();
            bytes.WriteTo(file);
        }

        // First puts the last command's effects before it, so that a replay has them in hand when that begins.
        public void BeginCommand()
        {
            EndRun();
            var (length, added) = ((int)bytes.Length, (int)effects.Length);
            if (added > 0)
            {
                effects.WriteTo(bytes);
                Buffer.BlockCopy(bytes.GetBuffer(), commandStart, bytes.GetBuffer(), commandStart + added, length - commandStart);
                Buffer.BlockCopy(effects.GetBuffer(), 0, bytes.GetBuffer(), commandStart, added);
                effects.SetLength(0);
            }
            commandStart = length + added;
        }

        public void Effect(AgentId doer, int function, Value[] arguments, int count)
        {
            var pending = run;
            (bytes, effects, run) = (effects, bytes, 0);
            Write(FlightOp.Effect);
            Count(doer.Number);
            Count((uint)function);
            Count((uint)count);
            for (var nth = 0; nth < count; nth++)
            {
                Write(arguments[nth]);
            }
            (bytes, effects, run) = (effects, bytes, pending);
        }

        public void Write(FlightOp op)
        {
            EndRun();
            bytes.WriteByte((byte)op);
            agent = op == FlightOp.Tick ? 0 : agent;
        }

        public void Write(FlightOp op, string text)
        {
            Write(op);
            var length = Encoding.UTF8.GetByteCount(text);
            utf8 = length > utf8.Length ? new byte[length] : utf8;
            Count((uint)Encoding.UTF8.GetBytes(text, 0, text.Length, utf8, 0));
            bytes.Write(utf8, 0, length);
        }

        // In LEB128.
        public void Count(uint count)
        {
            for (; count > 127; count >>= 7)
            {
                bytes.WriteByte((byte)(count & 127 | 128));
            }
            bytes.WriteByte((byte)count);
        }

        public void Answer(AgentId asker, int key, in Value value, string? error)
        {
            if (asker.Number != agent)
            {
                (agent, turn) = (asker.Number, unchecked(turn + 1));
            }
            ref var use = ref uses[key & Low];
            use = (turn, use.Turn == turn ? (use.Count + 1) & Low : 0);
            ref var guess = ref guesses[((agent << AgentBits) | (uint)((key + 37 * use.Count) & Low)) % Guesses];
            if (error is not null)
            {
                Write(FlightOp.Error, error);
            }
            else if (value.Kind is ValueKind.Text or ValueKind.List)
            {
                Write(value);
            }
            else
            {
                var plain = new Plain(value);
                Compare(plain, guess.Next);
                guess = (plain.Onward(guess.Last), plain);
            }
        }

        private void Compare(in Plain plain, in Plain guess)
        {
            if (plain.Is(guess))
            {
                if (++run == LongestRun)
                {
                    EndRun();
                }
            }
            // An int that is near its guess takes one byte.
            else if (plain.Op == FlightOp.Int && guess.Op == FlightOp.Int && unchecked((uint)plain[0] - (uint)guess[0] + NoStep) is >= 32 and < 128 and var step)
            {
                EndRun();
                bytes.WriteByte((byte)step);
            }
            else
            {
                Write(plain, guess);
            }
        }

        private void EndRun()
        {
            if (run > 0)
            {
                bytes.WriteByte((byte)(127 + run));
                run = 0;
            }
        }

        private void Write(in Value value)
        {
            switch (value.Kind)
            {
                case ValueKind.Text:
                    Write(FlightOp.Text, value.Text);
                    break;
                case ValueKind.List:
                    Write(FlightOp.List);
                    Count((uint)value.Items.Length);
                    foreach (var item in value.Items)
                    {
                        Write(item);
                    }
                    break;
                default:
                    Write(new Plain(value), default);
                    break;
            }
        }

        // Of each word, only the bytes in which it differs from the guess.
        private void Write(in Plain plain, in Plain before)
        {
            Write(plain.Op);
            var words = plain.Op switch { FlightOp.Vector => 3, FlightOp.Choice or FlightOp.Handle => 2, >= FlightOp.Int => 1, _ => 0 };
            for (var nth = 0; nth < words; nth++)
            {
                var (change, start, end) = (plain[nth] ^ before[nth], 0, 8);
                while (end > 0 && change >> (8 * end - 8) == 0)
                {
                    end--;
                }
                while (start < end && (change >> (8 * start) & 255) == 0)
                {
                    start++;
                }
                bytes.WriteByte((byte)(start << 4 | end));
                for (; start < end; start++)
                {
                    bytes.WriteByte((byte)(change >> (8 * start) & 255));
                }
            }
        }

        // A value of a fixed size.
        private readonly struct Plain
        {
            public readonly FlightOp Op;
            private readonly ulong a, b, c;

            public Plain(in Value value) => (Op, a, b, c) = value.Kind switch
            {
                ValueKind.Bool => (value.AsBool() ? FlightOp.True : FlightOp.False, 0UL, 0UL, 0UL),
                ValueKind.Int => (FlightOp.Int, unchecked((uint)value.AsInt()), 0UL, 0UL),
                ValueKind.Float => (FlightOp.Float, Bits(value.Number), 0UL, 0UL),
                ValueKind.Vector => (FlightOp.Vector, Bits(value.Parts.X), Bits(value.Parts.Y), Bits(value.Parts.Z)),
                ValueKind.Agent => (FlightOp.Agent, (ulong)value.Number, 0UL, 0UL),
                ValueKind.Choice => (FlightOp.Choice, (ulong)value.Number, (ulong)(value.Of + 1), 0UL),
                ValueKind.Handle => (FlightOp.Handle, value.HandleId, (ulong)(value.Of + 1), 0UL),
                _ => (FlightOp.Null, 0UL, 0UL, 0UL),
            };

            private Plain(FlightOp op, ulong a, ulong b, ulong c) => (Op, this.a, this.b, this.c) = (op, a, b, c);

            public ulong this[int nth] => nth == 0 ? a : nth == 1 ? b : c;

            public bool Is(in Plain other) => Op == other.Op && a == other.a && b == other.b && c == other.c;

            // A float or a vector is guessed to go on as it has just changed. Anything else is guessed to stay.
            public Plain Onward(in Plain last) => Op == last.Op && Op is FlightOp.Float or FlightOp.Vector
                ? new Plain(Op, Onward(a, last.a), Onward(b, last.b), Onward(c, last.c))
                : this;

            private static ulong Onward(ulong word, ulong last)
            {
                var (now, before) = (BitConverter.Int64BitsToDouble(unchecked((long)word)), BitConverter.Int64BitsToDouble(unchecked((long)last)));
                var next = now + (now - before);
                return double.IsNaN(next) || word == last ? word : Bits(next);
            }

            private static ulong Bits(double number) => unchecked((ulong)BitConverter.DoubleToInt64Bits(number));
        }
    }
}
