#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Runtime.CompilerServices;
    using System.Text;

    // Writes JSON to the byte as every runtime does, because traces hold digests of it.
    internal sealed class JsonWriter
    {
        public const string EscapedUnits = "\"\\\b\f\n\r\t";
        public const string EscapeLetters = "\"\\bfnrt";

        private readonly Stack<char> closers = new();
        private bool needsComma;
        private byte[] bytes;
        private int length;

        // It writes UTF-8, which takes half the room of a string, into this buffer until that is full.
        public JsonWriter(byte[]? buffer = null) => bytes = buffer ?? new byte[128];

        public ArraySegment<byte> Written => new(bytes, 0, length);

        public JsonWriter Open(char bracket)
        {
            Begin(1);
            bytes[length++] = (byte)bracket;
            closers.Push(bracket == '[' ? ']' : '}');
            needsComma = false;
            return this;
        }

        public JsonWriter Close()
        {
            needsComma = false;
            Begin(1);
            bytes[length++] = (byte)closers.Pop();
            return this;
        }

        public JsonWriter Key(string key)
        {
            Text(key);
            needsComma = false;
            Begin(1);
            bytes[length++] = (byte)':';
            needsComma = false;
            return this;
        }

        public JsonWriter Token(string token)
        {
            Begin(token.Length);
            Append(token, CopyPlain(token));
            return this;
        }

        public JsonWriter Null() => Token("null");

        public JsonWriter Bool(bool flag) => Token(flag ? "true" : "false");

        public JsonWriter Int(int number)
        {
            Begin(NumberPrinter.MostBytes);
            length = NumberPrinter.WriteSigned(number, bytes, length);
            return this;
        }

        public JsonWriter Whole(ulong? number) => number is { } known ? Whole(known) : Null();

        public JsonWriter Whole(ulong number)
        {
            Begin(NumberPrinter.MostBytes);
            length = NumberPrinter.WriteWhole(number, bytes, length);
            return this;
        }

        // As a text, because JSON has neither NaN nor infinity.
        public JsonWriter Float(double number)
        {
            if (number == 0 && Floats.HasSign(number))
            {
                return Text("-0");
            }
            Begin(NumberPrinter.MostBytes + 2);
            bytes[length] = (byte)'"';
            length = NumberPrinter.Write(number, bytes, length + 1);
            bytes[length++] = (byte)'"';
            return this;
        }

        public JsonWriter Text(string? content)
        {
            if (content is null)
            {
                return Null();
            }
            Begin(content.Length + 2);
            bytes[length++] = (byte)'"';
            if (CopyPlain(content) is var copied && copied < content.Length)
            {
                Append(Escaped(content), copied);
            }
            bytes[length++] = (byte)'"';
            return this;
        }

        public JsonWriter Array<T>(IEnumerable<T> items, Action<T> write)
        {
            Open('[');
            foreach (var item in items)
            {
                write(item);
            }
            return Close();
        }

        // A field with an array, which is left out if nothing is written into it and it need not be kept.
        public JsonWriter List(string key, bool isKeptEmpty, Action writeItems)
        {
            var (start, neededComma) = (length, needsComma);
            var first = Key(key).Open('[').length;
            writeItems();
            var isEmpty = length == first;
            Close();
            (length, needsComma) = isEmpty && !isKeptEmpty ? (start, neededComma) : (length, true);
            return this;
        }

        // In the order of its keys.
        public JsonWriter Map<T>(Dictionary<string, T> map, Action<T> write)
        {
            Open('{');
            foreach (var entry in new SortedDictionary<string, T>(map, Unicode.Order))
            {
                Key(entry.Key);
                write(entry.Value);
            }
            return Close();
        }

        public override string ToString() => Encoding.UTF8.GetString(bytes, 0, length);

        private static string Escaped(string content)
        {
            var text = new StringBuilder();
            foreach (var unit in content)
            {
                if (unit >= ' ' && unit is not ('"' or '\\'))
                {
                    text.Append(unit);
                    continue;
                }
                var nth = EscapedUnits.IndexOf(unit);
                text.Append('\\').Append(nth >= 0 ? EscapeLetters.Substring(nth, 1) : "u" + ((int)unit).ToString("x4", CultureInfo.InvariantCulture));
            }
            return text.ToString();
        }

        // Makes room for a token of so many bytes, and writes the comma before it.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Begin(int room)
        {
            if (bytes.Length - length <= room)
            {
                Grow(room + 1);
            }
            if (needsComma)
            {
                bytes[length++] = (byte)',';
            }
            needsComma = true;
        }

        private void Grow(int room) => System.Array.Resize(ref bytes, checked(length + Math.Max(room, length / 2)));

        // Copies a text for which there is room, as far as it is ASCII and needs no escapes, and says how far that is.
        private int CopyPlain(string text)
        {
            var (to, start, count) = (bytes, length, 0);
            for (; count < text.Length && text[count] is >= ' ' and <= '~' and not ('"' or '\\'); count++)
            {
                to[start + count] = (byte)text[count];
            }
            length += count;
            return count;
        }

        // Adds the rest of a text, and leaves room for a quote.
        private void Append(string text, int start)
        {
            if (start == text.Length)
            {
                return;
            }
            if (Unicode.ByteCount(text) + 1 is var room && bytes.Length - length < room)
            {
                Grow(room);
            }
            length += Encoding.UTF8.GetBytes(text, start, text.Length - start, bytes, length);
        }
    }
}
