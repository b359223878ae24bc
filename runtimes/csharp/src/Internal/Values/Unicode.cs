#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Text;

    // Text as every runtime sees it: a run of code points, measured in bytes of UTF-8.
    internal static class Unicode
    {
        public static readonly IComparer<string> Order = Comparer<string>.Create(Compare);

        public static int ByteCount(string text) => text.Length == 0 ? 0 : Encoding.UTF8.GetByteCount(text);

        // UTF-8 has no way to write half of a surrogate pair.
        public static string WellFormed(string text)
        {
            for (var index = 0; index < text.Length; index++)
            {
                if (text[index] >= '\ud800' && char.IsSurrogate(text[index]) && !char.IsSurrogatePair(text, index++))
                {
                    return Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(text));
                }
            }
            return text;
        }

        // An ordinal comparison would put code points above U+FFFF before those from U+E000.
        public static int Compare(string left, string right)
        {
            static int Rank(char unit) => char.IsSurrogate(unit) ? unit + 0x10000 : unit;

            for (var index = 0; index < Math.Min(left.Length, right.Length); index++)
            {
                if (left[index] != right[index])
                {
                    return Rank(left[index]) - Rank(right[index]);
                }
            }
            return left.Length - right.Length;
        }

        public static int CodePointCount(string text)
        {
            var count = 0;
            foreach (var unit in text)
            {
                count += char.IsLowSurrogate(unit) ? 0 : 1;
            }
            return count;
        }

        public static string Prefix(string text, int codePoints)
        {
            var end = 0;
            for (; codePoints > 0 && end < text.Length; codePoints--)
            {
                end += char.IsSurrogatePair(text, end) ? 2 : 1;
            }
            return text.Substring(0, end);
        }

        // Spelt out, because char.IsWhiteSpace differs between versions of .NET.
        public static bool IsSpace(char unit) => unit is (>= '\t' and <= '\r') or ' ' or '\u0085' or '\u00a0' or '\u1680'
            or (>= '\u2000' and <= '\u200a') or '\u2028' or '\u2029' or '\u202f' or '\u205f' or '\u3000';

        // Whether a part of a text is a word of small ASCII letters, in either case.
        public static bool Spells(string text, int start, int end, string word)
        {
            var matches = end - start == word.Length;
            for (var index = 0; matches && index < word.Length; index++)
            {
                matches = (text[start + index] | 0x20) == word[index];
            }
            return matches;
        }
    }
}
