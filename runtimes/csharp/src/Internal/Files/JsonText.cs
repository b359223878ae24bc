#nullable enable

namespace Sandtable.Internal
{
    using System;

    // A text that has proved to be JSON, with a note of where each key and value lies. Nothing is copied out until it is asked for.
    internal sealed class JsonText
    {
        // Only short texts come again and again, as names.
        private const int LongestShared = 64;

        public readonly string Text;
        // In the order of the text, so an array's items follow it, and an object's keys and values by turns.
        public Token[] Tokens;
        public int Count;
        // Texts that have been asked for, by their hash. Its length is a power of two.
        private readonly string?[] shared;

        public JsonText(string text) => (Text, Tokens, shared) = (text, new Token[text.Length / 6 + 4], new string?[text.Length < 4_096 ? 1 : 1_024]);

        public int Add(int start)
        {
            if (Count == Tokens.Length)
            {
                Array.Resize(ref Tokens, Count + Count / 2);
            }
            Tokens[Count].Start = start;
            return Count++;
        }

        // The token after a value and all that is in it.
        public int After(int token) => Text[Tokens[token].Start] is '[' or '{' ? Tokens[token].End : token + 1;

        // What a text says.
        public string Content(int token)
        {
            var (start, length) = (Tokens[token].Start + 1, Tokens[token].End - Tokens[token].Start - 2);
            if (length < 0 || length > LongestShared)
            {
                return length < 0 ? JsonReader.Unescaped(this, start - 1) : Text.Substring(start, length);
            }
            var hash = 0;
            for (var at = start; at < start + length; at++)
            {
                hash = unchecked(hash * 31 + Text[at]);
            }
            var known = shared[hash &= shared.Length - 1];
            return known is not null && Says(token, known) ? known : shared[hash] = Text.Substring(start, length);
        }

        public bool Says(int token, string content)
        {
            var (start, end) = (Tokens[token].Start + 1, Tokens[token].End - 1);
            return end < 0 ? Content(token) == content : end - start == content.Length && Has(start, content);
        }

        private bool Has(int start, string content)
        {
            var text = Text;
            for (var nth = 0; nth < content.Length; nth++)
            {
                if (text[start + nth] != content[nth])
                {
                    return false;
                }
            }
            return true;
        }

        public struct Token
        {
            // Its first character, which tells its kind.
            public int Start;
            // The character after it, or 0 for a text that has escapes. For an array or an object, the token after its last.
            public int End;
        }
    }
}
