/** The real networks, by the names that the tables give them. */

export const FILES = {
	USAir: "static/USAir.txt",
	Celegans: "static/Celegans.txt",
	NS: "static/NS.txt",
	PB: "static/PB.txt",
	Ecoli: "static/Ecoli.txt",
	Power: "static/Power.txt",
	"EU email": "papers/email-Eu-core-temporal.txt.gz",
	SFHH: "temporal/SFHH_tij.dat.gz",
	Hypertext: "papers/ht2009_contact_list.dat.gz",
	"UK routes": "papers/uk_domestic_routes.csv",
	Hollywood: "papers/hollywood.csv",
	"ego-Facebook": "papers/facebook_combined.txt",
	CollegeMsg: "temporal/CollegeMsg.txt.gz",
	Enron: "temporal/ml_enron.csv",
	Football: "temporal/football_results.csv",
	"Bitcoin Alpha": "temporal/soc-sign-bitcoinalpha.csv.gz",
	"High school 2013": "temporal/HighSchool2013_proximity_net.csv.gz",
	"High school 2011": "temporal/highschool_2011.csv.gz",
	Hospital: "formats/hospital_lyon_contacts.dat.gz",
	Workplace: "formats/workplace_InVS_tij.dat.zip",
	Haggle: "formats/ia-contact.edges",
	MathOverflow: "temporal/sx-mathoverflow.txt.gz",
};
export type DataSet = keyof typeof FILES;

/** The tables about plain links count every row as one, also the distrust in Bitcoin Alpha. */
export const PLAIN = { liked: false };
