version: 1

languages:
  he:
    name: Hebrew
    train: [ud-he-htb-bclm-train, ud-he-htb-dev]
    test: [ud-he-htb-test]
    full_train: [ud-he-htb-train, ud-he-htb-dev]
    gold: [ud-he-iahltwiki-dev, ud-he-iahltwiki-test]
    wordlist: northeuralex
    wordlist_code: heb
    wordnets: [wordnet-he, wiktionary-he]
    spelling:
      # As the treebank writes them: no niqqud, a hyphen for maqaf, " for gershayim, and no geresh.
      letters: {
        "\u05be": "-", "\u2011": "-",
        "\u05f4": '"', “: '"', ”: '"',
        "\u05f3": "", "'": "", ’: "", ‘: "",
        "\u200e": "", "\u200f": "", "\u202a": "", "\u202b": "", "\u202c": "",  # marks of writing direction
      }
      strip_marks: true
    nouns:
      optional_letters: וי
      # The word list's defective spellings, each with its full one (model-labelled). No rule can restore
      # them, since one defective spelling stands for several words.
      written_as:
        אזן: אוזן
        חטם: חוטם
        צואר: צוואר
        ערף: עורף
        צפרן: ציפורן
        קבה: קיבה
        אויר: אוויר
        צנה: צינה
        קר: קור
        חם: חום
        טפה: טיפה
        בצה: ביצה
        שפוע: שיפוע
        מעין: מעיין
        שרש: שורש
        ארן: אורן
        פרוה: פרווה
        טפר: טופר
        פטריה: פטרייה
        קלפה: קליפה
        מלכדת: מלכודת
        זהמה: זוהמה
        אשר: אושר
        עגמה: עוגמה
        אחול: איחול
        זכרון: זיכרון
        סבה: סיבה
        ספור: סיפור
        מלה: מילה
        שלוה: שלווה
        ענין: עניין
        אוביקט: אובייקט
        פנה: פינה
        חר: חור
        גדל: גודל
        ארך: אורך
        גבה: גובה
        צנור: צינור
        שלחן: שולחן
        כסא: כיסא
        מטה: מיטה
        תבה: תיבה
        סלם: סולם
        בבה: בובה
        אכל: אוכל
        עגול: עיגול
        חלצה: חולצה
        צוארון: צווארון
        עתון: עיתון
        מות: מוות
        כנסיה: כנסייה
        עשר: עושר
        בקר: בוקר
        צהרים: צהריים
        חדש: חודש

datasets:
  svlm-he:
    # Single sentences.
    title: SVLM Hebrew Wikipedia sentences
    holds: [text]
    licence: CC BY-SA 3.0
    credit: Hebrew Wikipedia contributors; Silber-Varod, Latin and Moyal 2017
    approximate: {megabytes: 4, words: 390_000}
    mirror:
      path: text/he/svlm-wikipedia.txt.xz
      checksum: sha256:14b4b69341e49f8bc78a4dcbe5a9f70058cd067d2e8c0bca89ba77279e084961
    download:
      url: https://raw.githubusercontent.com/NLPH/SVLM-Hebrew-Wikipedia-Corpus/c4ad51168f734f12b3fe9176e5ec9f94babef0fc/SVLM_Hebrew_Wikipedia_Corpus.txt
      checksum: sha256:860b2cf2efa84b0ed92a2f346a2d941c88510c0db13ac16fd73a8b4cb17d0baa
      convert:
        layout: lines
        checksum: sha256:81a5812294008a219406b0018a21ae65c570021ef409d508b9a33566caf987f8

  hedracor:
    # Much of it is verse.
    title: Hebrew Drama Corpus
    holds: [text]
    licence: CC0 or public domain according to its TEI headers
    credit: Hebrew Drama Corpus (DraCor); Project Ben-Yehuda volunteers
    include: tei/*.xml
    approximate: {megabytes: 10, words: 890_000}
    mirror:
      path: text/he/hedracor.txt.xz
      checksum: sha256:ad46587f8287526893b5d14507bb61867782dacb0eaec9d14eede6939100b817
    download:
      url: https://github.com/dracor-org/hedracor/archive/62aa202243d50a49db4de5bfe342689536425768.tar.gz
      filename: hedracor.tar.gz
      checksum: content:f0908a837b4dccbef4bfe874c2255b54ddbe54bb641000322320ff38606310e7
      convert:
        layout: tei
        checksum: sha256:c01b9a70e4b35f5a4db3d96c04e62f6eee29ece95a7fa11649a4a2e3db7d2630

  bialik-tchernichovsky:
    # Mostly verse.
    title: Works of Bialik and Tchernichovsky
    holds: [text]
    licence: public domain by age
    credit: H. N. Bialik, S. Tchernichovsky; collected by Elazar Gershuni
    include: pre_modern/[bs][ih]*/*.txt
    approximate: {megabytes: 15, words: 540_000}
    mirror:
      path: text/he/bialik-tchernichovsky.txt.xz
      checksum: sha256:e7f4e848a3da5c9c6d2b6ac330eb363b38b67823a54772c4f25689cb74a567d7
    download:
      url: https://github.com/elazarg/hebrew_diacritized/archive/1211c8f3edafd601922d4be473f678ff79c5a12c.tar.gz
      filename: hebrew_diacritized.tar.gz
      checksum: content:c9e56aea0c81f488943203324491145590245272e8e7f114461608eea32eedd9
      convert:
        layout: lines
        checksum: sha256:eef2587ad8f358bef9f1b666aae4fea18cddc1fca1005e944e47474bebb56537

  wikipedia-he:
    title: Hebrew Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Hebrew Wikipedia
    approximate: {megabytes: 1100, words: 230_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/hewiki/{date}/xml/bzip2/SHA256SUMS
      filename: hewiki-{date}
      parts: true
      by_hand: {files: [hewiki-*-pages-articles.xml.bz2]}

  ud-he-htb-bclm-train:
    title: UD Hebrew HTB, train (an older revision)
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: &htb The contributors of UD_Hebrew-HTB, and the Universal Dependencies project
    approximate: {megabytes: 22, words: 130_000}
    mirror:
      path: ud/he/he_htb-bclm-train.conllu.xz
      checksum: sha256:7c7ce9725d89085fe3a89d88e46df4e20b4a7346bd8b1977ea991ed1c2bf2e72
    download:
      url: https://raw.githubusercontent.com/cjer/bclm/0e526616f9a0520264df437525b0adcb5ed71713/bclm/data/ud_fixed.conllu
      checksum: git-blob:0ab8d41eee519baa9e80dd0c02122dcffc346b35
      convert:
        layout: marked-train
        checksum: sha256:b865c955adeb12896cf258ae2d056a978b44ad94741a23207abfe2501793b3fd

  ud-he-htb-dev:
    title: UD Hebrew HTB, dev
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: *htb
    mirror:
      path: ud/he/he_htb-ud-dev.conllu.xz
      checksum: content:4c7fcc2df3eeec7e0e06841cd2027d2c6f0fe7519758f56a8775ba0a5c6c6640
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hebrew-HTB/a6d496c877d0d07d97bcfdb2de11d245ef94256a/he_htb-ud-dev.conllu
      checksum: sha256:4c7fcc2df3eeec7e0e06841cd2027d2c6f0fe7519758f56a8775ba0a5c6c6640

  ud-he-htb-test:
    title: UD Hebrew HTB, test
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: *htb
    mirror:
      path: ud/he/he_htb-ud-test.conllu.xz
      checksum: content:026fcebd2e953776fe9e954ae5506a2c9d1a7449266ce0cbe76b3297ed793ce7
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hebrew-HTB/a6d496c877d0d07d97bcfdb2de11d245ef94256a/he_htb-ud-test.conllu
      checksum: sha256:026fcebd2e953776fe9e954ae5506a2c9d1a7449266ce0cbe76b3297ed793ce7

  ud-he-iahltwiki-dev:
    title: UD Hebrew IAHLTwiki, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &iahltwiki The contributors of UD_Hebrew-IAHLTwiki, and the Universal Dependencies project
    mirror:
      path: ud/he/he_iahltwiki-ud-dev.conllu.xz
      checksum: content:4a62d658cc0a2bcfb741ae68676d99b8e07abc989b24e9cfe3f6dc7b9625e55b
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hebrew-IAHLTwiki/29402e7c2727fb8fd181ab3ad1a800561fbff69a/he_iahltwiki-ud-dev.conllu
      checksum: sha256:4a62d658cc0a2bcfb741ae68676d99b8e07abc989b24e9cfe3f6dc7b9625e55b

  ud-he-iahltwiki-test:
    title: UD Hebrew IAHLTwiki, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *iahltwiki
    mirror:
      path: ud/he/he_iahltwiki-ud-test.conllu.xz
      checksum: content:316cf579ce1c2d0c7ec89b39734b8928cd090045fb0831d5b7b634f042f8bf54
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hebrew-IAHLTwiki/29402e7c2727fb8fd181ab3ad1a800561fbff69a/he_iahltwiki-ud-test.conllu
      checksum: sha256:316cf579ce1c2d0c7ec89b39734b8928cd090045fb0831d5b7b634f042f8bf54

  ud-he-htb-train:
    title: UD Hebrew HTB, train
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: *htb
    approximate: {megabytes: 11, words: 140_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hebrew-HTB/a6d496c877d0d07d97bcfdb2de11d245ef94256a/he_htb-ud-train.conllu
      checksum: git-blob:6dabc52652fff26291c637f97dcd93c6ebeadd81

  wordnet-he:
    title: Hebrew Wordnet
    holds: [wordnet]
    licence: the WordNet licence
    credit: The makers of this wordnet, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-data-heb.tab.xz
      checksum: content:d59c3d9db64802628b12866bde337b67a9c0689fadf570f6145aaeec1cd3e8dc
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/heb/wn-data-heb.tab
      checksum: sha256:d59c3d9db64802628b12866bde337b67a9c0689fadf570f6145aaeec1cd3e8dc

  wiktionary-he:
    title: Hebrew wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-heb.tab.xz
      checksum: content:851847fbe3cce02e81e0f0ea048e8e8df5db5ff6fb542b9ffc285da7fd3b8b91
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-heb.tab
      checksum: sha256:851847fbe3cce02e81e0f0ea048e8e8df5db5ff6fb542b9ffc285da7fd3b8b91
