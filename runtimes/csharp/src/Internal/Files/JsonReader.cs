#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Text;

    // Strict JSON. .NET Standard has no reader of its own.
    internal sealed class JsonReader
    {
        // The reader recurses, and a stack overflow cannot be caught.
        private const int MostDepth = 127;

        private readonly string text;
        private readonly StringBuilder content = new();
        private int at;

        private JsonReader(string text) => this.text = text;

        private char Next => at < text.Length ? text[at] : '\0';

        public static Json Read(string text)
        {
            var reader = new JsonReader(Unicode.WellFormed(text));
            var json = reader.ReadValue(0);
            reader.SkipSpace();
            return reader.at == text.Length ? json : throw reader.Unexpected();
        }

        public static bool IsCutShort(string text)
        {
            try
            {
                Read(text);
                return false;
            }
            catch (Damage damage)
            {
                return damage.IsCutShort;
            }
        }

        public static bool IsSpace(int unit) => unit is ' ' or '\t' or '\r' or '\n';

        private Json ReadValue(int depth)
        {
            SkipSpace();
            return Next switch
            {
                '[' or '{' => depth < MostDepth ? ReadItems(depth + 1) : throw new Damage("it nests too deep"),
                '"' => new Json(JsonKind.Text, ReadText()),
                't' => new Json(JsonKind.Bool, ReadWord("true")),
                'f' => new Json(JsonKind.Bool, ReadWord("false")),
                'n' => new Json(JsonKind.Null, ReadWord("null")),
                _ => new Json(JsonKind.Number, ReadNumber()),
            };
        }

        private Json ReadItems(int depth)
        {
            var keys = text[at++] == '{' ? new List<string>() : null;
            var items = new List<Json>();
            for (SkipSpace(); !Take(keys is null ? ']' : '}'); SkipSpace())
            {
                if (items.Count > 0)
                {
                    Expect(',');
                    SkipSpace();
                }
                if (keys is not null)
                {
                    keys.Add(ReadText());
                    SkipSpace();
                    Expect(':');
                }
                items.Add(ReadValue(depth));
            }
            return new Json(keys is null ? JsonKind.Array : JsonKind.Object, "", items.ToArray(), keys?.ToArray());
        }

        private string ReadText()
        {
            Expect('"');
            content.Clear();
            while (!Take('"'))
            {
                content.Append(Take('\\') ? ReadEscape() : Next >= ' ' ? text[at++] : throw Unexpected());
            }
            var read = content.ToString();
            return Unicode.WellFormed(read) == read ? read : throw new Damage("a text has half of a surrogate pair");
        }

        private char ReadEscape()
        {
            if (JsonWriter.EscapeLetters.IndexOf(Next) is >= 0 and var nth)
            {
                at++;
                return JsonWriter.EscapedUnits[nth];
            }
            if (Take('/'))
            {
                return '/';
            }
            Expect('u');
            var unit = 0;
            for (var end = at + 4; at < end; at++)
            {
                unit = unit * 16 + (NumberReader.HexadecimalDigit(Next) is >= 0 and var digit ? digit : throw Unexpected());
            }
            return (char)unit;
        }

        private string ReadWord(string word)
        {
            foreach (var letter in word)
            {
                Expect(letter);
            }
            return word;
        }

        private string ReadNumber()
        {
            var start = at;
            Take('-');
            if (!Take('0'))
            {
                SkipDigits();
            }
            if (Take('.'))
            {
                SkipDigits();
            }
            if (Take('e') || Take('E'))
            {
                _ = Take('+') || Take('-');
                SkipDigits();
            }
            return text.Substring(start, at - start);
        }

        private void SkipDigits()
        {
            do
            {
                at += NumberReader.IsDigit(Next) ? 1 : throw Unexpected();
            }
            while (NumberReader.IsDigit(Next));
        }

        private void SkipSpace()
        {
            while (IsSpace(Next))
            {
                at++;
            }
        }

        private bool Take(char unit)
        {
            var isNext = Next == unit;
            at += isNext ? 1 : 0;
            return isNext;
        }

        private void Expect(char unit) => at += Next == unit ? 1 : throw Unexpected();

        private Damage Unexpected() => at < text.Length ? new Damage($"character {at + 1} is not valid JSON") : new Damage("it ends too soon", true);
    }
}
