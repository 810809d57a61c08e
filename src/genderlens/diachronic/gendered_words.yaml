# Words whose gender is known, by language. All of these lists are model-labelled.
#
# pairs: male/female words that define the direction. The English ones are in english_pairs.tsv.
# male, female: the anchors, further words for men and for women, on which the direction is checked.
# masculine, feminine: nouns for things, by grammatical gender. Their bias should not follow it.
#
# Words are in the spelling of the language's catalogue entry. Nouns are in the singular, as lemmatised text has them.

en:
  male: >-
    mr sir lord king prince duke emperor husband husbands gentleman gentlemen papa dad grandfather grandson lad
    master hero actor monk bachelor widower bridegroom guy boyfriend manly masculine paternal manhood boyhood
    john william george james henry thomas
  female: >-
    mrs madam lady queen princess duchess empress wife wives miss ladies mamma mom grandmother granddaughter lass
    mistress heroine actress nun maid widow bride gal girlfriend womanly feminine maternal womanhood girlhood
    mary elizabeth anne jane margaret alice

bg:
  pairs: той/тя мъж/жена баща/майка син/дъщеря брат/сестра момче/момиче господин/госпожа дядо/баба чичо/леля съпруг/съпруга
  male: цар крал княз принц приятел учител ученик старец вдовец годеник внук племенник татко актьор монах слуга стопанин селянин ерген зет
  female: царица кралица княгиня принцеса приятелка учителка ученичка старица вдовица годеница внучка племенница мама актриса монахиня слугиня стопанка селянка мома снаха
  masculine: град ден час път свят живот въпрос закон глас стол прозорец хляб вятър огън камък месец край начин труд език въздух дом двор лист сняг дъжд мост ключ
  feminine: вода земя къща врата стая маса книга ръка глава година нощ дума работа страна улица река гора сила част мисъл история война планина стена светлина седмица минута форма

de:
  pairs: er/sie mann/frau vater/mutter sohn/tochter bruder/schwester knabe/mädchen herr/dame onkel/tante grossvater/grossmutter neffe/nichte
  male: könig fürst graf prinz kaiser baron freund gatte gemahl bräutigam witwer papa jüngling junge bursche knecht lehrer wirt mönch vetter enkel bauer
  female: königin fürstin gräfin prinzessin kaiserin baronin freundin gattin gemahlin braut witwe mama jungfrau fräulein weib magd lehrerin wirtin nonne cousine enkelin bäuerin
  masculine: tag abend morgen weg tisch stuhl wald berg garten himmel boden wagen brief kopf fuss arm blick ort grund wind stein baum platz raum winter sommer wein hof krieg schritt
  feminine: zeit nacht stunde tür strasse stadt welt erde sonne luft wand hand stimme sache frage antwort arbeit kirche treppe stube geschichte woche reise seite kraft nähe weise minute stelle stirn

es:
  pairs: él/ella hombre/mujer padre/madre hijo/hija hermano/hermana niño/niña señor/señora tío/tía abuelo/abuela muchacho/muchacha sobrino/sobrina don/doña
  male: rey príncipe conde duque marqués caballero esposo marido novio viudo amigo papá criado maestro primo nieto chico mozo señorito fraile suegro ministro presidente diputado compañero
  female: reina princesa condesa duquesa marquesa dama esposa novia viuda amiga mamá criada maestra prima nieta chica moza señorita monja suegra ministra presidenta diputada compañera
  masculine: día año tiempo momento mundo camino libro papel dinero trabajo lugar modo caso suelo cielo sol aire campo mes nombre derecho problema sistema acuerdo proyecto punto precio ejemplo asunto tema
  feminine: noche hora casa puerta calle mesa carta palabra cosa manera vez parte tierra luz agua ciudad semana historia idea razón verdad ley forma situación medida pregunta realidad cuestión guerra falta

fr:
  pairs: il/elle homme/femme père/mère fils/fille frère/soeur monsieur/madame oncle/tante neveu/nièce grand-père/grand-mère garçon/fillette
  male: roi prince comte duc marquis baron empereur mari époux veuf fiancé ami papa cousin maître valet moine paysan ouvrier gentilhomme amant voisin
  female: reine princesse comtesse duchesse marquise baronne impératrice épouse dame veuve fiancée amie maman cousine maîtresse servante religieuse paysanne ouvrière demoiselle mademoiselle voisine
  masculine: jour an temps moment soir matin chemin livre papier argent travail lieu ciel soleil air mois nom mot bruit feu lit mur jardin bois droit projet point prix exemple sujet
  feminine: nuit heure maison porte rue table lettre parole chose manière fois partie terre lumière eau ville semaine histoire idée raison vérité loi forme question guerre fenêtre route place année chambre

he:
  pairs: הוא/היא איש/אישה אב/אמא בן/בת אח/אחות ילד/ילדה אבא/אימא נער/נערה סבא/סבתא אדון/גברת
  male: מלך נסיך חתן אלמן בחור גבר חבר תלמיד שחקן נכד דוד עלם משרת זקן שכן
  female: מלכה נסיכה כלה אלמנה בחורה אשה ידידה תלמידה שחקנית נכדה דודה עלמה משרתת זקנה שכנה
  masculine: יום בית ספר דבר מקום זמן עולם שולחן חדר לילה בוקר ים הר עץ קול ראש חלון מכתב חודש שבוע כסף אור רחוב מספר חלק
  feminine: שנה עיר ארץ דלת שעה מילה מלחמה עבודה אדמה שאלה תשובה יד עין אבן אש תקופה שפה צורה מערכת תמונה סיבה מטרה דקה אמת רגל

it:
  pairs: lui/lei uomo/donna padre/madre figlio/figlia fratello/sorella ragazzo/ragazza signore/signora zio/zia nonno/nonna bambino/bambina egli/ella
  male: re principe conte duca marchese barone marito sposo vedovo fidanzato amico papà babbo cugino maestro servo padrone frate contadino fanciullo giovanotto suocero
  female: regina principessa contessa duchessa marchesa baronessa moglie sposa vedova fidanzata amica mamma cugina maestra serva padrona monaca contadina fanciulla signorina dama suocera
  masculine: giorno anno tempo momento mondo libro denaro lavoro luogo modo caso cielo sole campo mese nome letto fuoco mare muro giardino passo punto pensiero viaggio diritto problema prezzo esempio palazzo
  feminine: notte casa porta strada tavola lettera parola cosa maniera volta parte terra luce acqua città settimana storia idea ragione verità legge forma guerra finestra stanza sera aria chiesa domanda piazza

pl:
  pairs: on/ona mężczyzna/kobieta ojciec/matka syn/córka brat/siostra chłopiec/dziewczyna pan/pani wuj/ciotka dziadek/babka mąż/żona
  male: król książę hrabia cesarz baron przyjaciel narzeczony wdowiec kawaler młodzieniec starzec tata wnuk kuzyn nauczyciel gospodarz sąsiad kochanek chłop mnich stryj
  female: królowa księżna hrabina cesarzowa baronowa przyjaciółka narzeczona wdowa panna panienka staruszka mama wnuczka kuzynka nauczycielka gospodyni sąsiadka kochanka baba zakonnica dama
  masculine: dzień rok czas dom świat głos list stół pokój las ogień wiatr wieczór sposób koniec krok kraj ogród kamień papier miesiąc tydzień wzrok wyraz widok ruch powód brzeg kościół chleb
  feminine: noc godzina chwila droga ulica woda ziemia ręka głowa twarz rzecz sprawa praca myśl strona książka ściana wojna prawda siła wieś góra rzeka część rozmowa odpowiedź brama izba minuta historia

ro:
  pairs: el/ea bărbat/femeie tată/mamă fiu/fiică frate/soră băiat/fată domn/doamnă unchi/mătușă bunic/bunică soț/soție
  male: rege prinț împărat conte prieten logodnic văduv mire nepot cucon stăpân călugăr țăran flăcău moș socru vecin profesor actor
  female: regină prințesă împărăteasă contesă prietenă logodnică văduvă mireasă nepoată cucoană stăpână călugăriță țărancă domnișoară babă soacră vecină profesoară actriță nevastă
  masculine: an ochi ban pas munte perete copac pom soare dinte umăr obraz genunchi păr nor pantof pumn plămân metru stâlp arbore fior
  feminine: zi noapte casă ușă stradă masă carte vorbă apă lumină mână viață parte țară lună seară scrisoare idee lege fereastră pădure săptămână întrebare cameră istorie clipă

ru:
  pairs: он/она мужчина/женщина отец/мать сын/дочь брат/сестра мальчик/девочка господин/госпожа дядя/тетка дедушка/бабушка муж/жена
  male: царь король князь граф император барин друг жених вдовец юноша старик папа внук племянник учитель хозяин сосед мужик монах актер парень
  female: царица королева княгиня графиня императрица барыня подруга невеста вдова девушка старуха мама внучка племянница учительница хозяйка соседка баба монахиня актриса дама
  masculine: день год час дом город стол голос вечер лес ветер огонь вопрос ответ разговор конец шаг путь сад камень месяц взгляд случай берег воздух мир закон хлеб двор угол труд
  feminine: ночь минута дверь комната улица дорога вода земля рука голова жизнь работа мысль сторона книга стена война правда сила деревня гора река часть вещь неделя история причина бумага нога церковь

sk:
  pairs: on/ona muž/žena otec/matka syn/dcéra brat/sestra chlapec/dievča pán/pani strýko/teta dedko/babka manžel/manželka
  male: kráľ princ gróf cisár priateľ ženích vdovec mládenec starec ocko vnuk učiteľ žiak sused gazda sluha mních herec chlap
  female: kráľovná princezná grófka cisárovná priateľka nevesta vdova slečna starena mama vnučka učiteľka žiačka suseda gazdiná slúžka mníška herečka dáma
  masculine: deň rok čas dom svet hlas list stôl les oheň vietor večer spôsob koniec krok kameň papier mesiac týždeň život zákon prípad problém pohľad breh chlieb strom vzduch
  feminine: noc hodina chvíľa cesta ulica voda zem ruka hlava tvár vec práca myšlienka strana kniha stena vojna pravda sila dedina hora rieka časť otázka odpoveď izba minúta škola
