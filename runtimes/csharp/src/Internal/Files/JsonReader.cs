#nullable enable

namespace Sandtable.Internal
{
    using System.Runtime.CompilerServices;
    using System.Text;

    // Strict JSON. .NET Standard has no reader of its own.
    internal sealed class JsonReader
    {
        // The reader recurses, and a stack overflow cannot be caught.
        private const int MostDepth = 127;

        private readonly string text;
        private readonly JsonText read;
        private int at;

        private JsonReader(JsonText read, int at) => (this.read, text, this.at) = (read, read.Text, at);

        private char Next
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => at < text.Length ? text[at] : '\0';
        }

        public static Json Read(string text)
        {
            var reader = new JsonReader(new JsonText(Unicode.WellFormed(text)), 0);
            reader.ReadValue(0);
            reader.SkipSpace();
            return reader.at == text.Length ? new Json(reader.read, 0) : throw reader.Unexpected();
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

        public static bool IsSpace(int unit) => unit <= ' ' && unit is ' ' or '\t' or '\r' or '\n';

        // What the text that begins here says, if it has escapes.
        public static string Unescaped(JsonText read, int at) => new JsonReader(read, at).ReadEscapedText();

        private void ReadValue(int depth)
        {
            SkipSpace();
            var token = read.Add(at);
            var end = Next switch
            {
                '"' => ReadText(),
                '[' or '{' => depth < MostDepth ? ReadItems(depth + 1) : throw new Damage("it nests too deep"),
                't' => ReadWord("true"),
                'f' => ReadWord("false"),
                'n' => ReadWord("null"),
                _ => ReadNumber(),
            };
            read.Tokens[token].End = end;
        }

        // This and the next three give the end of their token.
        private int ReadItems(int depth)
        {
            var (isObject, first) = (text[at++] == '{', read.Count);
            for (SkipSpace(); !Take(isObject ? '}' : ']'); SkipSpace())
            {
                if (read.Count > first)
                {
                    Expect(',');
                    SkipSpace();
                }
                if (isObject)
                {
                    var (key, end) = (read.Add(at), ReadText());
                    read.Tokens[key].End = end;
                    SkipSpace();
                    Expect(':');
                }
                ReadValue(depth);
            }
            return read.Count;
        }

        private int ReadText()
        {
            var (units, end) = (text, Next == '"' ? at + 1 : throw Unexpected());
            while (end < units.Length && units[end] is >= ' ' and not ('"' or '\\'))
            {
                end++;
            }
            if (end < units.Length && units[end] == '"')
            {
                return at = end + 1;
            }
            ReadEscapedText();
            return 0;
        }

        private int ReadWord(string word)
        {
            foreach (var letter in word)
            {
                Expect(letter);
            }
            return at;
        }

        private int ReadNumber()
        {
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
            return at;
        }

        private string ReadEscapedText()
        {
            Expect('"');
            var content = new StringBuilder();
            while (!Take('"'))
            {
                content.Append(Take('\\') ? ReadEscape() : Next >= ' ' ? text[at++] : throw Unexpected());
            }
            var whole = content.ToString();
            return Unicode.WellFormed(whole) == whole ? whole : throw new Damage("a text has half of a surrogate pair");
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

        private void SkipDigits()
        {
            do
            {
                at += NumberReader.IsDigit(Next) ? 1 : throw Unexpected();
            }
            while (NumberReader.IsDigit(Next));
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void SkipSpace()
        {
            while (IsSpace(Next))
            {
                at++;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private bool Take(char unit)
        {
            var isNext = Next == unit;
            at += isNext ? 1 : 0;
            return isNext;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Expect(char unit) => at += Next == unit ? 1 : throw Unexpected();

        private Damage Unexpected() => at < text.Length ? new Damage($"character {at + 1} is not valid JSON") : new Damage("it ends too soon", true);
    }
}
