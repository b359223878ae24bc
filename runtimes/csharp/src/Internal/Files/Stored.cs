#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Globalization;

    // What libraries, snapshots and traces share as text.
    internal static class Stored
    {
        // The 64-bit FNV-1a hash, as 16 hexadecimal digits.
        public static string Digest(IEnumerable<byte> bytes)
        {
            var hash = 0xcbf2_9ce4_8422_2325;
            foreach (var unit in bytes)
            {
                hash = unchecked((hash ^ unit) * 0x0100_0000_01b3);
            }
            return hash.ToString("x16", CultureInfo.InvariantCulture);
        }

        // Gives the text without a byte-order mark. A newer file may hold anything, so nothing else is read if the version comes first.
        public static string CheckVersion(string text, string field, string what, uint newest)
        {
            text = text.TrimStart('\ufeff');
            var at = 0;
            bool Take(string word)
            {
                while (at < text.Length && Unicode.IsSpace(text[at]))
                {
                    at++;
                }
                var isNext = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
                at += isNext ? word.Length : 0;
                return isNext;
            }

            var hasField = Take("{") && Take($"\"{field}\"") && Take(":") && Take("");
            var end = at;
            while (hasField && end < text.Length && NumberReader.IsDigit(text[end]))
            {
                end++;
            }
            var isFirst = ulong.TryParse(text.Substring(at, end - at), NumberStyles.None, CultureInfo.InvariantCulture, out var first);
            var version = isFirst ? first : VersionAnywhere(text, field);
            if (version == 0)
            {
                throw new Fault($"this is not a Sandtable {what}, which begins with {{\"{field}\"");
            }
            return version <= newest
                ? text
                : throw new Fault($"this {what} has version {version}, and this runtime reads up to version {newest}; use the runtime of a newer Sandtable");
        }

        // A game's own saving may have sorted the keys. It gives 0 for none.
        private static ulong VersionAnywhere(string text, string field)
        {
            try
            {
                return JsonReader.Read(text)[field].ULong;
            }
            catch (Damage)
            {
                return 0;
            }
        }
    }
}
