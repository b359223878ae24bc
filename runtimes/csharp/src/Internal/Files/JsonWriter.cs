#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Text;

    // Writes JSON to the byte as every runtime does, because traces hold digests of it.
    internal sealed class JsonWriter
    {
        public const string EscapedUnits = "\"\\\b\f\n\r\t";
        public const string EscapeLetters = "\"\\bfnrt";

        private readonly StringBuilder text = new();
        private readonly Stack<char> closers = new();
        private bool needsComma;

        public JsonWriter Open(char bracket)
        {
            Token("");
            text.Append(bracket);
            closers.Push(bracket == '[' ? ']' : '}');
            needsComma = false;
            return this;
        }

        public JsonWriter Close()
        {
            text.Append(closers.Pop());
            needsComma = true;
            return this;
        }

        public JsonWriter Key(string key)
        {
            Text(key);
            text.Append(':');
            needsComma = false;
            return this;
        }

        public JsonWriter Token(string token)
        {
            text.Append(needsComma ? "," : "").Append(token);
            needsComma = true;
            return this;
        }

        public JsonWriter Null() => Token("null");

        public JsonWriter Bool(bool flag) => Token(flag ? "true" : "false");

        public JsonWriter Int(int number) => Token(NumberPrinter.Signed(number));

        public JsonWriter Whole(ulong? number) => number is { } known ? Token(NumberPrinter.Whole(known)) : Null();

        public JsonWriter Text(string? content)
        {
            if (content is null)
            {
                return Null();
            }
            Token("\"");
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
            text.Append('"');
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

        public override string ToString() => text.ToString();
    }
}
