version: 1

languages:
  bg:
    name: Bulgarian
    train: [ud-bg-btb-dev]
    test: [ud-bg-btb-test]
    full_train: [ud-bg-btb-train, ud-bg-btb-dev]
    wordlist: northeuralex
    wordlist_code: bul
    wordnets: [wordnet-bg, wiktionary-bg]
    spelling:
      # The treebank writes the pronoun ѝ as й. Other accents mark stress.
      letters: {ѝ: й, Ѝ: Й, ѐ: е, Ѐ: Е}
      strip_marks: true
    nouns:
      genderless_plurals: true

datasets:
  exams-bg:
    # Single sentences, and no running text.
    title: Bulgarian Wikipedia passages of EXAMS
    holds: [text]
    licence: CC BY-SA 4.0
    credit: Bulgarian Wikipedia contributors; Hardalov et al. 2020 (EXAMS)
    approximate: {megabytes: 2, words: 470_000}
    mirror:
      path: text/bg/exams-wikipedia.txt.xz
      checksum: sha256:bc613a5c900317bb7b95426afd9c9cdde5807875e6bb99cd7941829c53a5c33b
    download:
      url: https://raw.githubusercontent.com/mhardalov/exams-qa/f859e665de6c370f6214ca5f36a34ace36ada6cb/data/exams/cross-lingual/with_paragraphs/dev_bg_with_para.jsonl.tar.gz
      checksum: sha256:6bf4ac10dee659c6271f5585d959f16aa0559f3b69686af3af2a4105979c87dc
      convert:
        layout: exams
        checksum: sha256:b1b79e61e54b0e873a7c6ebbc52383c96156b54e620dc570df825d510382b381

  wikipedia-bg:
    title: Bulgarian Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Bulgarian Wikipedia
    approximate: {megabytes: 480, words: 90_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/bgwiki/{date}/xml/bzip2/SHA256SUMS
      filename: bgwiki-{date}
      parts: true
      by_hand: {files: [bgwiki-*-pages-articles.xml.bz2]}

  ud-bg-btb-dev:
    title: UD Bulgarian BTB, dev
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: &btb The contributors of UD_Bulgarian-BTB, and the Universal Dependencies project
    mirror:
      path: ud/bg/bg_btb-ud-dev.conllu.xz
      checksum: content:ea9c4ab3768c38c6419f7f9d5a98612babe3e5b56dd61df3411543000bacf0dc
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Bulgarian-BTB/b5cd6324b2015dbf3cd328ddebefc54dceddd202/bg_btb-ud-dev.conllu
      checksum: sha256:ea9c4ab3768c38c6419f7f9d5a98612babe3e5b56dd61df3411543000bacf0dc

  ud-bg-btb-test:
    title: UD Bulgarian BTB, test
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: *btb
    mirror:
      path: ud/bg/bg_btb-ud-test.conllu.xz
      checksum: content:b4ab2f9e741b20ae48daa7c5830ed05309d520d95e3346319349406dd515e7d1
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Bulgarian-BTB/b5cd6324b2015dbf3cd328ddebefc54dceddd202/bg_btb-ud-test.conllu
      checksum: sha256:b4ab2f9e741b20ae48daa7c5830ed05309d520d95e3346319349406dd515e7d1

  ud-bg-btb-train:
    title: UD Bulgarian BTB, train
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: *btb
    approximate: {megabytes: 9, words: 124_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Bulgarian-BTB/b5cd6324b2015dbf3cd328ddebefc54dceddd202/bg_btb-ud-train.conllu
      checksum: git-blob:7cd7799e2bc73b0541d8bbae30d778064247c4d2

  wordnet-bg:
    title: BulTreeBank Wordnet
    holds: [wordnet]
    licence: CC BY 3.0
    credit: The makers of this wordnet, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-data-bul.tab.xz
      checksum: content:ccc1d3de2fd33eaf3dde6e7ba9b042052ce2a3ba7660fe6de56eb7874ce561a2
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/bul/wn-data-bul.tab
      checksum: sha256:ccc1d3de2fd33eaf3dde6e7ba9b042052ce2a3ba7660fe6de56eb7874ce561a2

  wiktionary-bg:
    title: Bulgarian wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-bul.tab.xz
      checksum: content:c367f9b7c8f40132c6e04e87090b7a427c73c0918e568d25136c05248fed29d8
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-bul.tab
      checksum: sha256:c367f9b7c8f40132c6e04e87090b7a427c73c0918e568d25136c05248fed29d8
